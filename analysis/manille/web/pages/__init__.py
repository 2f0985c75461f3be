"""The four parts of the site, each with its addresses."""
