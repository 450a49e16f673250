# Vouch with a Postgres server. Settings go in a file named .env beside this one: see docs/deployment.md.
services:
  vouch:
    build: .
    restart: unless-stopped
    init: true
    stop_grace_period: 45s
    ports:
      - 127.0.0.1:3000:3000
    env_file:
      - path: .env
        required: false
    environment:
      DATABASE_URL: postgres://vouch:${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD of letters and digits in .env}@postgres/vouch
    volumes:
      - vouch:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: vouch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=vouch]
      interval: 2s
      retries: 30

volumes:
  vouch:
  postgres:
