"""The typed model of `params.yaml`, one module a subject. The values, defaults included, are in that file alone."""
