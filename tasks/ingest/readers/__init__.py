"""From files and services to tweets."""
