"""XML within limits. A tree takes many times the memory of its text, so they are checked before one is built."""

from typing import NoReturn

lazy from lxml import etree

from mvad_names.errors import UnusableFile

MAX_XML_BYTES = 20 * 10**6
MAX_TAGS = 1_000_000


class _Check:
    """A parser's target that keeps nothing. The parser itself refuses a depth over 256."""

    def doctype(self, *_: object) -> NoReturn:
        raise UnusableFile("its XML has a DOCTYPE, whose entities could name other files or fill the memory; delete it")

    def close(self) -> None:
        pass


def check_size(size: int) -> None:
    if size > MAX_XML_BYTES:
        raise UnusableFile(f"its {size / 1e6:.0f} MB of XML are over the limit of {MAX_XML_BYTES / 1e6:.0f}; split it")


def check_xml(*documents: bytes, encoding: str | None = None) -> None:
    check_size(sum(map(len, documents)))
    if (tags := sum(document.count(b"<") for document in documents)) > MAX_TAGS:
        raise UnusableFile(f"its {tags:,} XML tags are over the limit of {MAX_TAGS:,}; split it")
    for document in documents:
        try:
            etree.fromstring(document, etree.XMLParser(target=_Check(), encoding=encoding))
        except etree.XMLSyntaxError as error:
            if "depth" in error.msg:
                raise UnusableFile("its XML is nested deeper than the limit of 256 elements") from None
            raise UnusableFile(f"its XML is damaged: {error.msg}") from None
