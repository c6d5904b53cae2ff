"""The articles' JS, statement for statement. Run one: python -m lighting.lessons.point"""
