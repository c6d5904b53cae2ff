"""What the browser did for the articles' pages: the scene, the loop and the window."""
