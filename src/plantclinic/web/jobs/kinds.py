"""What a job can be. Each has a message job_kind_KIND, and a template jobs/KIND.html for its `result`."""

KINDS: dict[str, str] = {
    "register_import": "plantclinic.web.formulary.jobs.register_import",
    "register_update": "plantclinic.web.formulary.jobs.register_update",
    "formulary_build": "plantclinic.web.formulary.jobs.formulary_build",
    "ban_import": "plantclinic.web.formulary.jobs.ban_import",
    "documents": "plantclinic.web.knowledge.job",
    "records_import": "plantclinic.web.records.jobs.importing",
    "records_export": "plantclinic.web.records.jobs.exporting",
    "records_remove": "plantclinic.web.records.jobs.removing",
}
"""The module whose `run(clinic, files, options)` does it. It must be safe to kill, and to run again."""
