# promtool test rules deploy/prometheus/rules_test.yml
# Series have one sample a minute. Each test shows its alert quiet as well as firing.
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: one replica down is no outage, but all of them are
    interval: 1m
    input_series:
      - series: up{job="tweetcat", instance="a"}
        values: 1x4 0x20
      - series: up{job="tweetcat", instance="b"}
        values: 1x14 0x10
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatDown", alertstate="firing"})
        eval_time: 12m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="TweetcatDown", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{job="tweetcat"}', value: 1}]

  - name: a dead collector alerts, and a spare replica does not
    interval: 1m
    input_series:
      - series: tweetcat_last_record_timestamp_seconds{job="tweetcat", instance="a"}
        values: 0+60x10 600x15
      - series: tweetcat_last_record_timestamp_seconds{job="tweetcat", instance="spare"}
        values: 0x26
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatNoInput", alertstate="firing"})
        eval_time: 12m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="TweetcatNoInput", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{job="tweetcat"}', value: 1}]

  - name: a blocked output is not blamed on the collector
    interval: 1m
    input_series:
      - series: tweetcat_last_record_timestamp_seconds{job="tweetcat"}
        values: 0x20
      - series: tweetcat_input_paused{job="tweetcat"}
        values: 1x20
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatNoInput", alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: lag alerts while it grows, and not while it drains
    interval: 1m
    input_series:
      - series: tweetcat_consumer_lag_records{job="tweetcat", topic="tweets.raw", partition="0"}
        values: 0+10000x15 140000-5000x15
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatLagGrowing", alertstate="firing"})
        eval_time: 3m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="TweetcatLagGrowing", alertstate="firing"})
        eval_time: 12m
        exp_samples: [{labels: '{job="tweetcat"}', value: 1}]
      - expr: count by (job) (ALERTS{alertname="TweetcatLagGrowing", alertstate="firing"})
        eval_time: 25m
        exp_samples: []

  - name: latency alerts on the slowest hundredth
    interval: 1m
    input_series:
      - series: tweetcat_end_to_end_latency_seconds_bucket{job="tweetcat", le="5.0"}
        values: 0+995x20 20850+950x25
      - series: tweetcat_end_to_end_latency_seconds_bucket{job="tweetcat", le="30.0"}
        values: 0+1000x46
      - series: tweetcat_end_to_end_latency_seconds_bucket{job="tweetcat", le="+Inf"}
        values: 0+1000x46
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatLatencyHigh", alertstate="firing"})
        eval_time: 20m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="TweetcatLatencyHigh", alertstate="firing"})
        eval_time: 40m
        exp_samples: [{labels: '{job="tweetcat"}', value: 1}]

  - name: a short pause is ordinary, and a long one is not
    interval: 1m
    input_series:
      - series: tweetcat_input_paused{job="tweetcat", instance="a"}
        values: 0 1 1 0 1x10
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatOutputBlocked", alertstate="firing"})
        eval_time: 2m
        exp_samples: []
      - expr: count by (instance) (ALERTS{alertname="TweetcatOutputBlocked", alertstate="firing"})
        eval_time: 8m
        exp_samples: [{labels: '{instance="a"}', value: 1}]

  - name: dead letters alert as a share of the stream
    interval: 1m
    input_series:
      - series: tweetcat_records_total{job="tweetcat", outcome="labelled"}
        values: 0+1000x41
      - series: tweetcat_records_total{job="tweetcat", outcome="dead_letter"}
        values: 0+5x20 150+50x20
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatDeadLetters", alertstate="firing"})
        eval_time: 20m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="TweetcatDeadLetters", alertstate="firing"})
        eval_time: 35m
        exp_samples: [{labels: '{job="tweetcat"}', value: 1}]

  - name: expired input alerts, also when it was counted before the first scrape
    interval: 1m
    input_series:
      - series: tweetcat_expired_records_total{job="tweetcat", instance="a"}
        values: 700x80
      - series: tweetcat_expired_records_total{job="tweetcat", instance="b"}
        values: 0x49 20x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="TweetcatInputExpired", alertstate="firing"})
        eval_time: 1m
        exp_samples: [{labels: '{instance="a"}', value: 1}]
      - expr: count by (job) (ALERTS{alertname="TweetcatInputExpired", alertstate="firing"})
        eval_time: 40m
        exp_samples: []
      - expr: count by (instance) (ALERTS{alertname="TweetcatInputExpired", alertstate="firing"})
        eval_time: 55m
        exp_samples: [{labels: '{instance="b"}', value: 1}]

  - name: a stalled loop alerts
    interval: 1m
    input_series:
      - series: tweetcat_last_loop_timestamp_seconds{job="tweetcat", instance="a"}
        values: 0+60x10 600x10
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatLoopStalled", alertstate="firing"})
        eval_time: 10m
        exp_samples: []
      - expr: count by (instance) (ALERTS{alertname="TweetcatLoopStalled", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{labels: '{instance="a"}', value: 1}]

  - name: a failed reload alerts until the bundle is mended
    interval: 1m
    input_series:
      - series: tweetcat_model_reload_failing{job="tweetcat", instance="a"}
        values: 0x4 1x9 0x5
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatReloadFailed", alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: count by (instance) (ALERTS{alertname="TweetcatReloadFailed", alertstate="firing"})
        eval_time: 8m
        exp_samples: [{labels: '{instance="a"}', value: 1}]
      - expr: count by (job) (ALERTS{alertname="TweetcatReloadFailed", alertstate="firing"})
        eval_time: 16m
        exp_samples: []

  - name: a swap is quiet, and a replica left behind is not
    interval: 1m
    input_series:
      - series: tweetcat_model_info{job="tweetcat", instance="a", model="first"}
        values: 1x5 stale
      - series: tweetcat_model_info{job="tweetcat", instance="a", model="second"}
        values: _x6 1x14 stale
      - series: tweetcat_model_info{job="tweetcat", instance="a", model="third"}
        values: _x21 1x14
      - series: tweetcat_model_info{job="tweetcat", instance="b", model="first"}
        values: 1x7 stale
      - series: tweetcat_model_info{job="tweetcat", instance="b", model="second"}
        values: _x8 1x27
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatModelsDiffer", alertstate="firing"})
        eval_time: 7m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="TweetcatModelsDiffer", alertstate="firing"})
        eval_time: 15m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="TweetcatModelsDiffer", alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{job="tweetcat"}', value: 1}]

  - name: unknown words are drift
    interval: 1m
    input_series:
      - series: tweetcat_records_total{job="tweetcat", outcome="labelled"}
        values: 0+1000x150
      - series: tweetcat_words_total{job="tweetcat"}
        values: 0+20000x150
      - series: tweetcat_unknown_words_total{job="tweetcat"}
        values: 0+1000x60 63000+3000x89
      - series: tweetcat_reference_unknown_words_ratio{job="tweetcat"}
        values: 0.05x150
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatDrift", alertstate="firing"})
        eval_time: 60m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="TweetcatDrift", alertstate="firing"})
        eval_time: 130m
        exp_samples: [{labels: '{job="tweetcat"}', value: 1}]

  - name: falling confidence is drift
    interval: 1m
    input_series:
      - series: tweetcat_records_total{job="tweetcat", outcome="labelled"}
        values: 0+1000x150
      - series: tweetcat_confidence_count{job="tweetcat"}
        values: 0+1000x150
      - series: tweetcat_confidence_sum{job="tweetcat"}
        values: 0+700x60 42500+500x89
      - series: tweetcat_reference_confidence{job="tweetcat"}
        values: 0.7x150
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatDrift", alertstate="firing"})
        eval_time: 60m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="TweetcatDrift", alertstate="firing"})
        eval_time: 130m
        exp_samples: [{labels: '{job="tweetcat"}', value: 1}]

  - name: rising confidence is drift too
    interval: 1m
    input_series:
      - series: tweetcat_records_total{job="tweetcat", outcome="labelled"}
        values: 0+1000x150
      - series: tweetcat_confidence_count{job="tweetcat"}
        values: 0+1000x150
      - series: tweetcat_confidence_sum{job="tweetcat"}
        values: 0+700x60 42900+900x89
      - series: tweetcat_reference_confidence{job="tweetcat"}
        values: 0.7x150
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatDrift", alertstate="firing"})
        eval_time: 60m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="TweetcatDrift", alertstate="firing"})
        eval_time: 130m
        exp_samples: [{labels: '{job="tweetcat"}', value: 1}]

  - name: another label mix is drift
    interval: 1m
    input_series:
      - series: tweetcat_records_total{job="tweetcat", outcome="labelled"}
        values: 0+1000x150
      - series: tweetcat_labels_total{job="tweetcat", label="policy"}
        values: 0+500x60 30950+950x89
      - series: tweetcat_labels_total{job="tweetcat", label="other"}
        values: 0+500x60 30050+50x89
      - series: tweetcat_reference_label_ratio{job="tweetcat", label="policy"}
        values: 0.5x150
      - series: tweetcat_reference_label_ratio{job="tweetcat", label="other"}
        values: 0.5x150
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatDrift", alertstate="firing"})
        eval_time: 60m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="TweetcatDrift", alertstate="firing"})
        eval_time: 130m
        exp_samples: [{labels: '{job="tweetcat"}', value: 1}]

  - name: a trickle of posts proves no drift
    interval: 1m
    input_series:
      - series: tweetcat_records_total{job="tweetcat", outcome="labelled"}
        values: 0+10x150
      - series: tweetcat_words_total{job="tweetcat"}
        values: 0+200x150
      - series: tweetcat_unknown_words_total{job="tweetcat"}
        values: 0+10x60 630+30x89
      - series: tweetcat_reference_unknown_words_ratio{job="tweetcat"}
        values: 0.05x150
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="TweetcatDrift", alertstate="firing"})
        eval_time: 130m
        exp_samples: []
