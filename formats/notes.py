"""What a reader decided on the user's behalf, and should say."""


def note(text: str) -> None:
    """Log a warning to the `dagproof` logger. Unless logging is set up, it goes to stderr."""
    import logging

    logging.getLogger("dagproof").warning("dagproof: note: %s", text)
