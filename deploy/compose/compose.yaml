# A whole stack on one machine, for trying tweetcat out: docker compose -f deploy/compose/compose.yaml up --build
name: tweetcat

x-tweetcat: &tweetcat
  build: ../..
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  environment:
    TWEETCAT_BOOTSTRAP_SERVERS: kafka:19092
    TWEETCAT_MODELS: /models
  volumes: ["models:/models:ro"]
  depends_on:
    topics: {condition: service_completed_successfully}
    publisher: {condition: service_completed_successfully}

services:
  tweetcat:
    <<: *tweetcat
    command: [run]
    deploy: {replicas: 2}
    stop_grace_period: 20s

  shares:
    <<: *tweetcat
    # On the port that the image's health check asks.
    command: [shares, --listen, "0.0.0.0:9464"]
    ports: ["127.0.0.1:9465:9464"]

  feeder:
    <<: *tweetcat
    command: [replay, /posts.tsv, --rate, "50", --loop]
    # It has no handler for SIGTERM, which a container's first process would then ignore.
    init: true
    volumes: ["../../corpora/election-written.tsv:/posts.tsv:ro"]
    healthcheck: {disable: true}

  publisher:
    <<: *tweetcat
    entrypoint: []
    command: [sh, -c, "test -e /models/published.json || tweetcat publish election /models"]
    volumes: ["models:/models"]
    restart: "no"
    depends_on: {}
    healthcheck: {disable: true}

  kafka:
    image: &kafka apache/kafka:4.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LISTENERS: STACK://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: STACK://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: STACK:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: STACK
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/19092"]
      interval: 3s
      retries: 40

  topics:
    image: *kafka
    depends_on:
      kafka: {condition: service_healthy}
    entrypoint: [bash, -ec]
    command:
      - |
        create() { /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:19092 --create --if-not-exists --topic "$$@"; }
        create tweets.raw --partitions 6
        create tweets.labelled --partitions 6 --config cleanup.policy=compact,delete --config max.compaction.lag.ms=86400000
        create tweets.dead --partitions 1
        create tweets.shares --partitions 1 --config cleanup.policy=compact

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["../prometheus:/etc/prometheus:ro"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      # Anyone on this machine may look, and nobody can sign in with the default admin password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/tweetcat.json
    volumes:
      - ../grafana/datasource.yml:/etc/grafana/provisioning/datasources/tweetcat.yml:ro
      - ../grafana/provider.yml:/etc/grafana/provisioning/dashboards/tweetcat.yml:ro
      - ../grafana/dashboard.json:/etc/grafana/dashboards/tweetcat.json:ro

volumes:
  kafka:
  models:
