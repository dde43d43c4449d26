"""Makes nbgrader's own commands and Formgrader's buttons use hingelab's stages."""
