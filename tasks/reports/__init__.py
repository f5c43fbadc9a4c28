"""What analysts look at and send on: the HTML report, exports and the schema reference."""
