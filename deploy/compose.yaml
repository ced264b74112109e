# A cluster, on Linux. docs/how-to/deploy.md says what goes in the .env beside this file.
#   the first machine:  docker compose up --detach --build
#   each other one:     docker compose up --detach --build --no-deps worker
name: rs-factory

x-factory: &factory
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  # The UI has no login, and binds only 127.0.0.1. This makes that the machine's own, with no port published.
  network_mode: host
  user: ${FACTORY_OWNER:-1000:1000}
  volumes:
    - ${FACTORY_FOLDER:?the full path of the factory folder}:/factory
    # What was bought and posted, kept apart so that a restore of the folder leaves it alone.
    - record:/record
  environment:
    RS_FACTORY_CLUSTER__DATABASE_URL: postgresql://factory:${POSTGRES_PASSWORD:?}@${SERVER:-127.0.0.1}:5432/factory
    RS_FACTORY_CLUSTER__BROKER_URL: redis://:${REDIS_PASSWORD:?}@${SERVER:-127.0.0.1}:6379/0
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  init: true
  restart: unless-stopped
  # A paid call is given 200 s to finish, so that it is not bought again.
  stop_grace_period: 240s

services:
  up:
    <<: *factory
    command: [up]

  worker:
    <<: *factory
    command: [worker, --slots, "${SLOTS:-4}"]

  postgres:
    image: postgres:15
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: factory
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    ports:
      - ${SERVER:-127.0.0.1}:5432:5432
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, factory]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

  # Nothing in Redis needs to outlast a restart: a run sends its steps again.
  redis:
    image: redis:7
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    ports:
      - ${SERVER:-127.0.0.1}:6379:6379
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
    restart: unless-stopped

volumes:
  database:
  record:
