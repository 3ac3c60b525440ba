# docker compose up -d                       everything, on the CPU
# docker compose up -d --scale turns=3       more turn workers
# docker compose --profile gpu up -d --scale turns=0
# docker compose --profile voice up -d
# .env must set DISCORD_TOKEN, REDIS_PASSWORD and GAIYA_WEB_TOKEN.
name: gaiya

x-environment: &environment
  REDIS_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}@redis:6379/0
  DISCORD_TOKEN: "" # Only the bot gets the token.

x-checks: &checks
  interval: 30s
  timeout: 10s
  start_period: 2m

x-part: &part
  build: .
  env_file: .env
  environment: *environment
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [default, store]
  depends_on:
    redis: { condition: service_healthy }
  logging:
    driver: local

x-turns: &turns
  <<: *part
  command: [worker, --queue, turns]
  networks: [store]
  healthcheck: { <<: *checks, test: [CMD, gaiya, alive, turns] }

services:
  redis:
    image: redis:7.4-alpine
    user: redis
    command: [redis-server, --appendonly, "yes", --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: [redis:/data]
    networks: [store]
    restart: unless-stopped
    cap_drop: [ALL]
    healthcheck: { <<: *checks, interval: 5s, test: [CMD-SHELL, "redis-cli ping | grep -q PONG"] }

  bot:
    <<: *part
    command: [bot]
    environment:
      <<: *environment
      DISCORD_TOKEN: ${DISCORD_TOKEN:?Set DISCORD_TOKEN in .env}
    healthcheck: { <<: *checks, test: [CMD, gaiya, alive, bot] }

  turns: *turns

  turns-gpu:
    <<: *turns
    profiles: [gpu]
    build:
      context: .
      args: { TORCH_INDEX: "https://pypi.org/simple" }
    environment:
      <<: *environment
      GAIYA_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  feeds:
    <<: *part
    command: [worker, --queue, feeds]
    healthcheck: { <<: *checks, test: [CMD, gaiya, alive, feeds] }

  voice:
    <<: *part
    profiles: [voice]
    build:
      context: .
      args: { EXTRAS: "[voice]" }
    command: [worker, --queue, voice]
    volumes: [models:/home/gaiya]
    healthcheck: { <<: *checks, start_period: 15m, test: [CMD, gaiya, alive, voice] }

  web:
    <<: *part
    command: [web]
    environment:
      <<: *environment
      GAIYA_WEB_HOST: 0.0.0.0
      GAIYA_WEB_PORT: "8189"
      GAIYA_WEB_TOKEN: ${GAIYA_WEB_TOKEN:?Set GAIYA_WEB_TOKEN in .env}
    ports: ["127.0.0.1:8189:8189"]
    healthcheck:
      <<: *checks
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8189), 5)"]

networks:
  store: { internal: true }

volumes:
  redis:
  models:
