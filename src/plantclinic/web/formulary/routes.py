"""The formulary's routers, for the app."""

from plantclinic.web.formulary import api, bans_api, bans_pages, import_pages, pages, review_pages

PAGES = [pages.router, review_pages.router, bans_pages.router, import_pages.router, import_pages.uploads]
API = [api.router, api.uploads, bans_api.router, bans_api.uploads]
