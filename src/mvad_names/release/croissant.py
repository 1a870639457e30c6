"""The release's tables, described in Croissant 1.0."""

from collections.abc import Sequence
from typing import Any

from mvad_names.release.card import SUMMARY
from mvad_names.release.manifest import Provenance
from mvad_names.tables.release import TABLES
from mvad_names.tables.table import FLOAT, INT, SECONDS, TEXT

TYPES = {TEXT: "sc:Text", INT: "sc:Integer", FLOAT: "sc:Float", SECONDS: "sc:Float"}
TERMS = (
    "citeAs column equivalentProperty extract field fileObject fileProperty fileSet format includes isLiveDataset"
    " jsonPath key md5 parentField path recordSet references regex repeated replace samplingRate separator source"
    " subField transform"
)
CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in TERMS.split()},
}


def croissant(about: Provenance, tables: Sequence[str]) -> dict[str, Any]:
    creator = about.creator and {"@type": "sc:Organization", "name": about.creator}
    stated = {"url": about.url, "creator": creator, "datePublished": about.published}
    return {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": about.name,
        "version": about.version,
        "license": about.license,
        "description": SUMMARY,
        **{key: value for key, value in stated.items() if value},
        "distribution": [_file_set(name) for name in tables],
        "recordSet": [_record_set(name) for name in tables],
    }


def _file_set(name: str) -> dict[str, Any]:
    return {
        "@type": "cr:FileSet",
        "@id": f"{name}-files",
        "name": f"{name}-files",
        "encodingFormat": "application/x-parquet",
        "includes": f"{TABLES[name].table.name}.parquet/*.parquet",
    }


def _record_set(name: str) -> dict[str, Any]:
    table, key, doc = TABLES[name]
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"{name}/{field}",
            "name": field,
            "description": column.doc,
            "dataType": TYPES[column.type],
            "source": {"fileSet": {"@id": f"{name}-files"}, "extract": {"column": field}},
        }
        for field, column in table.columns.items()
    ]
    keys = [{"@id": f"{name}/{field}"} for field in ("movie", *key)]
    return {"@type": "cr:RecordSet", "@id": name, "name": name, "description": doc, "key": keys, "field": fields}
