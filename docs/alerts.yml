# Example Prometheus rules for a scrape job called "gaiya". docs/operators.md has the remedy for each.
groups:
  - name: gaiya
    rules:
      - alert: GaiyaUnreachable
        expr: up{job="gaiya"} == 0
        for: 2m
        annotations: { summary: "The status server or Redis is down." }
      - alert: GaiyaGatewayDown
        expr: gaiya_gateway_connected == 0
        for: 3m
        annotations: { summary: "The bot is not connected to Discord." }
      - alert: GaiyaNoWorker
        expr: gaiya_workers{queue=~"turns|feeds"} == 0
        for: 2m
        annotations: { summary: "No {{ $labels.queue }} worker is alive." }
      - alert: GaiyaApologising
        expr: sum(rate(gaiya_turns_total{outcome=~"late|shed|failed"}[10m])) / sum(rate(gaiya_turns_total[10m])) > 0.05
        for: 5m
        annotations: { summary: "More than 5% of turns end in an apology." }
      - alert: GaiyaSlow
        expr: histogram_quantile(0.95, rate(gaiya_turn_seconds_bucket[10m])) > 5
        for: 10m
        annotations: { summary: "One reply in twenty takes over five seconds." }
      - alert: GaiyaRepliesStuck
        expr: min_over_time(gaiya_outbox_depth[5m]) > 10
        annotations: { summary: "Replies are made but not reaching Discord." }
      - alert: GaiyaAllFeedsFailing
        expr: gaiya_feeds > 0 and gaiya_feeds_failing == gaiya_feeds
        for: 2h
        annotations: { summary: "No news is arriving." }
