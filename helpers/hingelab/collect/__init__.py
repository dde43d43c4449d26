"""The first stage: a platform's download -> `submitted/`."""
