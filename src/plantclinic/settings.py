"""Settings, from keyword arguments or PLANTCLINIC_* environment variables."""

import re
from ipaddress import ip_network
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, PositiveInt, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

# As the wheat paper and the knowledge-graph paper have them.
CHUNK_PRESETS = {"long": "1500/150", "short": "384/20"}


class ChunkSize(NamedTuple):
    characters: int
    overlap: int


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PLANTCLINIC_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("plantclinic", appauthor=False))
    cache: Path = Field(default_factory=lambda: user_cache_path("plantclinic", appauthor=False))
    database_url: SecretStr | None = None
    milvus_uri: str | None = None
    milvus_token: SecretStr | None = None
    milvus_timeout_seconds: float = Field(default=2, gt=0, le=600)
    image_encoder: str | None = None
    text_encoder: str | None = None
    english_encoder: str | None = None
    search_encoder: str | None = None
    reranker: str | None = None
    search_weights: str = "tuned"
    starter_knowledge: bool = True
    llm_url: str | None = None
    llm_model: str | None = None
    llm_key: SecretStr | None = None
    llm_timeout_seconds: float = Field(default=120, gt=0, le=3600)
    vlm_url: str | None = None
    vlm_model: str | None = None
    vlm_key: SecretStr | None = None
    vlm_always: bool = False
    register_max_age_years: PositiveInt = 3
    chunks: str = CHUNK_PRESETS["long"]
    crawl_delay_seconds: float = Field(default=1, ge=0, le=3600)
    ephy_url: str = "https://www.data.gouv.fr/api/1/datasets/575e9fac88ee38072a640390/"
    public_url: str | None = None
    trusted_proxies: str = "127.0.0.1,::1"
    session_days: int = Field(default=30, ge=2, le=365)
    requests_per_minute: PositiveInt | None = None
    anonymous_requests_per_minute: PositiveInt = 1200

    @field_validator("home", "cache")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        try:
            return folder.expanduser().absolute()
        except RuntimeError:
            raise ValueError(f"{folder.parts[0]} is no user's home folder.") from None

    @field_validator("public_url")
    @classmethod
    def _origin(cls, url: str | None) -> str | None:
        """As a browser writes it in Origin."""
        if url is None:
            return None
        found = re.fullmatch(r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?/?", url.lower())
        if not found:
            raise ValueError("give an address such as https://clinic.example.org, with no path.")
        return found[0].rstrip("/").removesuffix(":443" if found[1] == "https" else ":80")

    @field_validator("trusted_proxies")
    @classmethod
    def _networks(cls, text: str) -> str:
        return ",".join(str(ip_network(each.strip())) for each in text.split(","))

    @field_validator("milvus_uri")
    @classmethod
    def _server(cls, uri: str | None) -> str | None:
        """pymilvus would take a name that ends in .db for a file, and start a server on it."""
        address = r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:[0-9]{1,5})?(/\w*)?"
        if uri is not None and (not re.fullmatch(address, uri) or uri.endswith(".db")):
            raise ValueError("give http://HOST:PORT or https://HOST:PORT, and any password in the token.")
        return uri

    @field_validator("chunks")
    @classmethod
    def _sizes(cls, text: str) -> str:
        sizes = re.fullmatch(r"([0-9]{2,6})/([0-9]{1,6})", CHUNK_PRESETS.get(text.lower(), text))
        if not sizes or int(sizes[1]) < max(50, 2 * int(sizes[2])):
            raise ValueError(
                "give long, short, or SIZE/OVERLAP: 50 characters or more, and at most half that."
            )
        return sizes[0]

    @property
    def chunk_size(self) -> ChunkSize:
        return ChunkSize(*map(int, self.chunks.split("/")))
