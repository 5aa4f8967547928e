"""The current schema. A change here needs a migration."""

from plantclinic.store.tables.base import home_names, metadata
from plantclinic.store.tables.cases import (
    consultation_listings,
    record_batches,
    record_changes,
    record_listings,
    records,
)
from plantclinic.store.tables.consulting import consultation_keys, consultation_photos, consultations, turns
from plantclinic.store.tables.formulary import ban_lists, bans, blocks, products, registers, reviews, uses
from plantclinic.store.tables.graph import entity_names, extractions, facts
from plantclinic.store.tables.knowledge import (
    chunks,
    document_changes,
    document_sources,
    document_tables,
    documents,
    sections,
)
from plantclinic.store.tables.serving import credentials, jobs, sign_ins, users

__all__ = [
    "ban_lists",
    "bans",
    "blocks",
    "chunks",
    "consultation_keys",
    "consultation_listings",
    "consultation_photos",
    "consultations",
    "credentials",
    "document_changes",
    "document_sources",
    "document_tables",
    "documents",
    "entity_names",
    "extractions",
    "facts",
    "home_names",
    "jobs",
    "metadata",
    "products",
    "record_batches",
    "record_changes",
    "record_listings",
    "records",
    "registers",
    "reviews",
    "sections",
    "sign_ins",
    "turns",
    "users",
    "uses",
]
