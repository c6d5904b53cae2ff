"""The articles' JS, statement for statement. Each lesson is a program: run its file."""
