# Neither this file nor compose.yaml has been run: see docs/deployment.md.
FROM python:3.11-slim
RUN --mount=type=bind,target=/source pip install --no-cache-dir "/source[postgres]"
RUN useradd --uid 1000 --create-home clinic && install --directory --owner=clinic /data/home /data/cache
USER clinic
ENV PLANTCLINIC_HOME=/data/home PLANTCLINIC_CACHE=/data/cache/plantclinic HF_HOME=/data/cache/hub
VOLUME ["/data/home", "/data/cache"]
EXPOSE 8000
ENTRYPOINT ["plantclinic"]
CMD ["serve", "--host", "0.0.0.0"]
