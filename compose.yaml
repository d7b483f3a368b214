# A newsroom's server: HTTPS, the web server, the schedule, RQ workers, PostgreSQL and Redis.
# Put DOMAIN, POSTGRES_PASSWORD and TWITRANK_SECRET_KEY in .env; docs/deployment.md has the steps.

x-twitrank: &twitrank
  build: .
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    DATABASE_URL: postgres://twitrank:${POSTGRES_PASSWORD:?}@postgres/twitrank
    REDIS_URL: redis://redis:6379/0
    TWITRANK_BASE_URL: https://${DOMAIN:?}
    TWITRANK_SECRET_KEY: ${TWITRANK_SECRET_KEY:?}
    # Only the proxy can reach the web server, since no other port is published.
    TWITRANK_TRUSTED_PROXY: "*"
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${DOMAIN:?} --to web:8000
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]

  web:
    <<: *twitrank
    command: serve --web-only --host 0.0.0.0 --processes 2
    volumes: ["home:/data"]
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/health/')"]

  schedule:
    <<: *twitrank
    command: schedule

  quick-worker:
    <<: *twitrank
    command: rqworker quick
    deploy: { replicas: 2 }

  slow-worker:
    <<: *twitrank
    command: rqworker slow

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: twitrank
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "twitrank"]
      interval: 2s
      # The first start makes the database, and one after a crash replays its log.
      start_period: 10m

  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save "" --appendonly no

volumes:
  certificates:
  database:
  home:
