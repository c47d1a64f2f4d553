# Two identical nodes on one PostgreSQL, at http://127.0.0.1:8081 and http://127.0.0.1:8082.
# Any request may go to either. From the repository's root:
#
#   export POSTGRES_PASSWORD=$(openssl rand -hex 16)   # keep it: the volume remembers it
#   docker compose -f docs/compose.yaml up --build
name: kharman

x-node: &node
  build: ..
  environment:
    KHARMAN_DATABASE_URL: postgres://kharman:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres/kharman
    KHARMAN_OPERATOR_TOKEN: ${KHARMAN_OPERATOR_TOKEN:-}
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  node-1:
    <<: *node
    ports: ["127.0.0.1:8081:8080"]

  node-2:
    <<: *node
    ports: ["127.0.0.1:8082:8080"]

  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: kharman
      POSTGRES_DB: kharman
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to letters and digits}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that first sets the database up listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=kharman]
      interval: 2s
      timeout: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
