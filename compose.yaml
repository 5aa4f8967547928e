# The clinic, PostgreSQL and a proxy that gets its own certificate. It has not been run: see docs/deployment.md.
services:
  clinic:
    build: .
    command: ["serve", "--host", "0.0.0.0", "--workers", "2"]
    environment:
      PLANTCLINIC_DATABASE_URL: postgresql://clinic@database/clinic
      PGPASSWORD: ${CLINIC_PASSWORD:?set it in .env}
      PLANTCLINIC_PUBLIC_URL: https://${CLINIC_DOMAIN:?set it in .env}
      PLANTCLINIC_TRUSTED_PROXIES: 172.28.80.0/24
    volumes:
      - home:/data/home
      - cache:/data/cache
    depends_on:
      database:
        condition: service_healthy
    init: true
    stop_grace_period: 30s
    restart: unless-stopped

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: clinic
      POSTGRES_PASSWORD: ${CLINIC_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP, since the first start runs a temporary server on the socket alone.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=clinic"]
      interval: 5s
      retries: 20
    shm_size: 256mb
    restart: unless-stopped

  proxy:
    image: caddy:2
    command: ["caddy", "reverse-proxy", "--from", "${CLINIC_DOMAIN}", "--to", "clinic:8000"]
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        - subnet: 172.28.80.0/24

volumes:
  home:
  cache:
  database:
  certificates:
