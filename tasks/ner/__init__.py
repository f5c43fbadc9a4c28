"""The entity recogniser: a linear-chain CRF, its features, its files and its scores."""
