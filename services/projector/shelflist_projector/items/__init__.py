"""Items: from natural keys and layers to the rows that readers see."""
