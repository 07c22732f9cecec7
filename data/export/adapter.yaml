prometheus: {url: $url, port: $port, path: $path}
# The adapter forgets a series that was not scraped within this time.
metricsRelistInterval: 2m
rules:
  custom:
    - seriesQuery: $seriesQuery
      resources: {overrides: {namespace: {resource: namespace}, pod: {resource: pod}}}
      name: {matches: $series, as: $metric}
      metricsQuery: $query
