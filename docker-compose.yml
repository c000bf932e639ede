# Postgres, Temporal with its UI, workers and the feed. Settings come from .env; see docs/deployment.md.
name: homescroll

x-password: &password ${POSTGRES_PASSWORD:?set it in .env, to what openssl rand -hex 32 prints}

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  logging:
    driver: local

x-connections: &connections
  DATABASE_URL: postgres://homescroll@postgres:5432/homescroll
  PGPASSWORD: *password
  TEMPORAL_ADDRESS: temporal:7233
  TEMPORAL_NAMESPACE: default
  HOMESCROLL_METRICS_HOST: 0.0.0.0
  HOMESCROLL_METRICS_PORT: 9464

x-homescroll: &homescroll
  <<: *service
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  env_file: [.env]
  depends_on:
    postgres:
      condition: service_healthy
    temporal-namespace:
      condition: service_completed_successfully

x-checked-often: &checked-often
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 2m

x-temporal-job: &temporal-job
  <<: *service
  # Keep this version the same as the Temporal server's.
  image: temporalio/admin-tools:1.31.2
  restart: "no"
  entrypoint: [sh, -ec]

services:
  api:
    <<: *homescroll
    command: [serve]
    environment:
      <<: *connections
      PORT: ${PORT:-3000}
      HOMESCROLL_HOST: 0.0.0.0
      HOMESCROLL_ADMIN_TOKEN: ${HOMESCROLL_ADMIN_TOKEN:?set it in .env, to off or to what openssl rand -hex 32 prints}
      HOMESCROLL_TEMPORAL_UI_URL: ${HOMESCROLL_TEMPORAL_UI_URL:-http://localhost:${HOMESCROLL_TEMPORAL_UI_PORT:-8233}}
    ports:
      - ${HOMESCROLL_HOST:-127.0.0.1}:${PORT:-3000}:${PORT:-3000}
    healthcheck:
      <<: *checked-often
      test: [CMD, node, -e, "fetch('http://127.0.0.1:${PORT:-3000}/healthz').then((it) => process.exit(it.ok ? 0 : 1))"]

  worker:
    <<: *homescroll
    command: [worker]
    environment: *connections
    deploy:
      replicas: ${WORKERS:-2}
    stop_grace_period: 30s
    ulimits:
      nofile: 65536
    healthcheck:
      <<: *checked-often
      test: [CMD, node, -e, "fetch('http://127.0.0.1:9464/healthz').then((it) => process.exit(it.ok ? 0 : 1))"]

  # One server holds the index and Temporal's history, so that one backup has both as of the same moment.
  postgres:
    <<: *service
    image: pgvector/pgvector:0.8.7-pg18
    user: postgres
    command:
      - postgres
      # Up to 120 for Temporal, and 12 for each worker or API.
      - --max_connections=400
      - --shared_buffers=1GB
      - --default_toast_compression=lz4
      # The rows of batch_items are replaced every few seconds.
      - --autovacuum_naptime=15s
      - --jit=off
      # A backup needs all the WAL that was written while it ran.
      - --wal_keep_size=2GB
    environment:
      POSTGRES_USER: homescroll
      POSTGRES_PASSWORD: *password
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --locale-provider=builtin --builtin-locale=C.UTF-8
    shm_size: 1gb
    stop_grace_period: 1m
    volumes:
      - postgres:/var/lib/postgresql
    ports:
      - ${PRIVATE_ADDRESS:-127.0.0.1}:${POSTGRES_PORT:-5432}:5432
    healthcheck:
      <<: *checked-often
      # Over TCP, on which the server that runs during the first set-up does not listen.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, homescroll]

  temporal-schema:
    <<: *temporal-job
    command:
      - |
        migrate() {
          tool="temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u homescroll --db $$1"
          $$tool create
          $$tool setup-schema -v 0.0
          $$tool update-schema -d "/etc/temporal/schema/postgresql/v12/$$2/versioned"
        }
        migrate temporal temporal
        migrate temporal_visibility visibility
    environment:
      SQL_PASSWORD: *password
    depends_on:
      postgres:
        condition: service_healthy

  temporal:
    <<: *service
    image: temporalio/server:1.31.2
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: homescroll
      POSTGRES_PWD: *password
      BIND_ON_IP: 0.0.0.0
      # Permanent from the first start.
      NUM_HISTORY_SHARDS: 512
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/dynamic.yaml
      LOG_LEVEL: warn
    configs:
      - source: temporal
        target: /etc/temporal/dynamic.yaml
    ports:
      - ${PRIVATE_ADDRESS:-127.0.0.1}:${HOMESCROLL_TEMPORAL_PORT:-7233}:7233
    depends_on:
      temporal-schema:
        condition: service_completed_successfully
    healthcheck:
      <<: *checked-often
      test: [CMD, nc, -z, 127.0.0.1, "7233"]

  temporal-namespace:
    <<: *temporal-job
    command:
      - |
        for attempt in $$(seq 60); do
          # Closed workflows are kept for 30 days, unless somebody has chosen longer.
          seconds=$$(temporal operator namespace describe --namespace default --output json |
            sed -n 's/.*"workflowExecutionRetentionTtl": *"\([0-9]*\).*/\1/p')
          [ -n "$$seconds" ] && [ "$$seconds" -ge 2592000 ] && exit
          if [ -n "$$seconds" ]; then action=update; else action=create; fi
          temporal operator namespace $$action --namespace default --retention 720h || echo "Attempt $$attempt failed."
          sleep 2
        done
        exit 1
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    depends_on:
      temporal:
        condition: service_healthy

  temporal-ui:
    <<: *service
    image: temporalio/ui:2.53.3
    user: temporal
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    # It has no login.
    ports:
      - 127.0.0.1:${HOMESCROLL_TEMPORAL_UI_PORT:-8233}:8080
    depends_on:
      temporal:
        condition: service_healthy
    healthcheck:
      <<: *checked-often
      test: [CMD, nc, -z, 127.0.0.1, "8080"]

configs:
  temporal:
    content: |
      frontend.enableServerVersionCheck:
        - value: false

volumes:
  postgres:
