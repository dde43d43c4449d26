"""Explains a wrong result: by a known mistake if one fits, and otherwise by how it differs from the right one."""
