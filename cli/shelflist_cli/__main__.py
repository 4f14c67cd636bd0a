from shelflist_cli.main import main

main()
