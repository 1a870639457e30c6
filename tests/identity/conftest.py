from ..naming.conftest import movie

__all__ = ["movie"]
