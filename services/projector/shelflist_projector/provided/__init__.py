"""What providers add to items: a pure function of matches, answers and the libraries' people."""
