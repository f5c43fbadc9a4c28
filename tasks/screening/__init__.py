"""Keys and plurals, the users' lists, and the one judge of what is withheld or blocked."""
