global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files:
  - rules.yml

scrape_configs:
  - job_name: tweetcat
    # Compose answers a service's name with the address of each of its replicas.
    dns_sd_configs:
      - names: [tweetcat]
        type: A
        port: 9464
        refresh_interval: 5s
