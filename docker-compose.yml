# `docker compose up` serves Cardhall at http://127.0.0.1:8000. docs/deploying.md has the rest.

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options: {max-size: 20m, max-file: "5"}

x-check: &check
  interval: 5s
  timeout: 10s
  retries: 5
  start_period: 60s

x-settings: &settings
  DATABASE_URL_FILE: /passwords/database-url
  REDIS_URL_FILE: /passwords/redis-url
  CARDHALL_PROXY_CHECK: ${CARDHALL_PROXY_CHECK-http://proxy:8081}
  CARDHALL_PROXIES: ${CARDHALL_PROXIES:-1}
  CARDHALL_LOG_LEVEL: ${CARDHALL_LOG_LEVEL:-warning}
  CARDHALL_LOG_FORMAT: ${CARDHALL_LOG_FORMAT:-json}
  CARDHALL_URL: ${CARDHALL_URL:-}
  CARDHALL_HOSTS: ${CARDHALL_HOSTS:-}
  CARDHALL_HOSTING: ${CARDHALL_HOSTING:-}
  CARDHALL_LADDER_CPU: ${CARDHALL_LADDER_CPU:-}
  CARDHALL_RATE_LIMITS: ${CARDHALL_RATE_LIMITS:-}
  CARDHALL_WEBHOOK_ALLOW: ${CARDHALL_WEBHOOK_ALLOW:-}
  CARDHALL_WEB_THREADS: ${CARDHALL_WEB_THREADS:-}

x-cardhall: &cardhall
  <<: *service
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/data", "passwords:/passwords:ro"] # data has the secret key
  networks: [private]
  environment:
    <<: *settings
    CARDHALL_SECRET_KEY: ${CARDHALL_SECRET_KEY:-}
    CARDHALL_METRICS_TOKEN: ${CARDHALL_METRICS_TOKEN:-}
    CARDHALL_SIGN_UP: ${CARDHALL_SIGN_UP:-}
    EMAIL_URL: ${EMAIL_URL:-}
    CARDHALL_MAIL_FROM: ${CARDHALL_MAIL_FROM:-}
    CARDHALL_OIDC_URL: ${CARDHALL_OIDC_URL:-}
    CARDHALL_OIDC_CLIENT_ID: ${CARDHALL_OIDC_CLIENT_ID:-}
    CARDHALL_OIDC_SECRET: ${CARDHALL_OIDC_SECRET:-}
    CARDHALL_OIDC_NAME: ${CARDHALL_OIDC_NAME:-}
  depends_on:
    setup: {condition: service_completed_successfully}

x-worker: &worker
  <<: *cardhall
  healthcheck:
    <<: *check
    test: [CMD-SHELL, "find /tmp/alive -newermt '30 seconds ago' | grep -q ."]

# The workers that run uploaded code get none of the site's secrets, and have no way out of the private network.
x-hosted: &hosted
  <<: *worker
  volumes: ["sandbox:/data", "passwords:/passwords:ro"]
  environment: *settings

services:
  postgres:
    <<: *service
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: cardhall
      POSTGRES_HOST_AUTH_METHOD: trust # lets the image start before there is a password; our pg_hba.conf overrides it
    command: [postgres, -c, max_connections=200, -c, hba_file=/deploy/pg_hba.conf]
    shm_size: 256m
    volumes: ["postgres:/var/lib/postgresql/data", "socket:/var/run/postgresql", "./deploy:/deploy:ro"]
    networks: [private]
    healthcheck:
      <<: *check
      # Over TCP, since the server that the image runs while it makes the database answers on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, cardhall]

  passwords:
    image: postgres:15-bookworm
    command: [sh, /deploy/passwords.sh]
    volumes: ["passwords:/passwords", "socket:/var/run/postgresql", "./deploy:/deploy:ro"]
    networks: [private]
    depends_on:
      postgres: {condition: service_healthy}

  # It holds only task messages, notifications and counts, none of which must survive, so it saves nothing.
  redis:
    <<: *service
    image: redis:7-bookworm
    command:
      [redis-server, /passwords/redis.conf, --port, "6379", --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    volumes: ["passwords:/passwords:ro"]
    depends_on:
      passwords: {condition: service_completed_successfully}
    networks: [private]
    healthcheck:
      <<: *check
      test: [CMD-SHELL, "redis-cli -p 6379 --no-auth-warning -a $$(cat /passwords/redis) ping | grep -q PONG"]

  setup:
    <<: *cardhall
    restart: "no"
    command:
      - sh
      - -c
      - cardhall manage bootstrap --migrate && echo "Cardhall is at $${CARDHALL_URL:-http://127.0.0.1:${PORT:-8000}}"
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}

  web:
    <<: *cardhall
    command: [python, -m, config.web, --host, 0.0.0.0, --port, "8000"]
    networks: [private, outbound] # for an OpenID Connect provider
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=8)"]

  worker:
    <<: *worker
    command: [python, -m, config.worker, main, --alive, /tmp/alive]

  bulk:
    <<: *worker
    command: [python, -m, config.worker, bulk, --alive, /tmp/alive]
    cpu_shares: 128 # of the usual 1024. A process's own priority counts only within its container

  hosted:
    <<: *hosted
    command: [python, -m, config.worker, hosted, --alive, /tmp/alive]

  bulk-hosted:
    <<: *hosted
    cpu_shares: 128
    command: [python, -m, config.worker, bulk_hosted, --alive, /tmp/alive]

  webhooks:
    <<: *worker
    command: [python, -m, config.worker, webhooks, --alive, /tmp/alive]
    networks: [private, public]

  beat:
    <<: *worker
    command: [python, -m, config.worker, beat, --alive, /tmp/alive]

  # The only published port, so that web can have any number of replicas.
  proxy:
    <<: *service
    image: caddy:2
    command: [caddy, run, --config, /etc/caddy/Caddyfile, --adapter, caddyfile]
    environment:
      SITE: ":8080"
    ports: ["${HOST_ADDRESS:-127.0.0.1}:${PORT:-8000}:8080"]
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks: [private, public]
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8081/"]

networks:
  private: {internal: true}
  public: {}
  outbound: {}

volumes:
  certificates: {}
  data: {}
  passwords: {}
  postgres: {}
  sandbox: {}
  socket: {}
