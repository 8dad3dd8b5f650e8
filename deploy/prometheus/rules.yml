# A `job` is one consumer group. Give each deployment of tweetcat its own.
groups:
  - name: tweetcat
    rules:
      # During a rebalance, two replicas may both report a partition.
      - record: job:tweetcat_lag_records:sum
        expr: sum by (job) (max by (job, topic, partition) (tweetcat_consumer_lag_records))

      - record: job_outcome:tweetcat_records:rate5m
        expr: sum by (job, outcome) (rate(tweetcat_records_total[5m]))

      - alert: TweetcatDown
        expr: max by (job) (up{job="tweetcat"}) == 0 or absent(up{job="tweetcat"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica answers Prometheus.
          runbook: docs/operations.md#tweetcatdown

      - alert: TweetcatNoInput
        expr: |
          time() - max by (job) (tweetcat_last_record_timestamp_seconds) > 300
          unless max by (job) (tweetcat_input_paused) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No replica has read a message for over five minutes.
          runbook: docs/operations.md#tweetcatnoinput

      - alert: TweetcatLagGrowing
        expr: job:tweetcat_lag_records:sum > 10000 and deriv(job:tweetcat_lag_records:sum[5m]) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Input arrives faster than it is labelled.
          runbook: docs/operations.md#tweetcatlaggrowing

      - alert: TweetcatLatencyHigh
        expr: histogram_quantile(0.99, sum by (job, le) (rate(tweetcat_end_to_end_latency_seconds_bucket[5m]))) > 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than one post in a hundred takes over five seconds.
          runbook: docs/operations.md#tweetcatlatencyhigh

      - alert: TweetcatOutputBlocked
        expr: tweetcat_input_paused == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A replica cannot deliver its records, and has paused its input.
          runbook: docs/operations.md#tweetcatoutputblocked

      - alert: TweetcatDeadLetters
        expr: |
          sum by (job) (job_outcome:tweetcat_records:rate5m{outcome="dead_letter"})
          / sum by (job) (job_outcome:tweetcat_records:rate5m) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: More than one message in a hundred becomes a dead letter.
          runbook: docs/operations.md#tweetcatdeadletters

      # A replica finds the gap as it starts, often before its first scrape, where increase() would not see it.
      - alert: TweetcatInputExpired
        expr: |
          increase(tweetcat_expired_records_total[30m]) > 0
          or (tweetcat_expired_records_total > 0 unless tweetcat_expired_records_total offset 30m)
        labels: {severity: critical}
        annotations:
          summary: Retention removed input before it was read.
          runbook: docs/operations.md#tweetcatinputexpired

      - alert: TweetcatLoopStalled
        expr: time() - tweetcat_last_loop_timestamp_seconds > 60
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A replica's loop has not gone round for over a minute.
          runbook: docs/operations.md#tweetcatloopstalled

      - alert: TweetcatReloadFailed
        expr: tweetcat_model_reload_failing == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: A replica cannot load the published bundle, and serves an earlier one.
          runbook: docs/operations.md#tweetcatreloadfailed

      - alert: TweetcatModelsDiffer
        expr: count by (job) (count by (job, model) (tweetcat_model_info == 1)) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Replicas are labelling with different models.
          runbook: docs/operations.md#tweetcatmodelsdiffer

  # Each measure is a distance from the bundle's own reference: near zero on posts like those it was trained on.
  - name: tweetcat-drift
    rules:
      - record: job:tweetcat_labelled:rate30m
        expr: sum by (job) (rate(tweetcat_records_total{outcome="labelled"}[30m]))

      - record: job:tweetcat_unknown_words:excess30m
        expr: |
          sum by (job) (rate(tweetcat_unknown_words_total[30m])) / sum by (job) (rate(tweetcat_words_total[30m]))
          - avg by (job) (tweetcat_reference_unknown_words_ratio)

      # Either way: on a foreign stream the model can grow surer, of `other`.
      - record: job:tweetcat_confidence:shift30m
        expr: |
          abs(
            sum by (job) (rate(tweetcat_confidence_sum[30m])) / sum by (job) (rate(tweetcat_confidence_count[30m]))
            - avg by (job) (tweetcat_reference_confidence)
          )

      # Total variation: the share of posts that would have to change label to give the reference's mix.
      - record: job:tweetcat_label_mix:distance30m
        expr: |
          sum by (job) (abs(
            sum by (job, label) (rate(tweetcat_labels_total[30m])) / on (job) group_left job:tweetcat_labelled:rate30m
            - avg by (job, label) (tweetcat_reference_label_ratio)
          )) / 2

      # Fewer than 500 posts can stray this far by chance.
      - alert: TweetcatDrift
        expr: |
          (
            job:tweetcat_unknown_words:excess30m > 0.04
            or job:tweetcat_confidence:shift30m > 0.07
            or job:tweetcat_label_mix:distance30m > 0.2
          )
          and job:tweetcat_labelled:rate30m * 1800 > 500
        for: 30m
        labels: {severity: info}
        annotations:
          summary: The stream no longer resembles the posts that the model was trained on.
          runbook: docs/operations.md#tweetcatdrift
