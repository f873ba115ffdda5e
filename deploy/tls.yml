# Added to docker-compose.yml, this puts the site at CARDHALL_URL, with a certificate that the proxy gets and renews.
services:
  proxy:
    # Caddy would take a slash at the end of the address to mean that only the path / is served.
    command:
      - sh
      - -c
      - SITE=$$(echo $$SITE | sed 's:/*$$::') exec caddy run --config /etc/caddy/Caddyfile --adapter caddyfile
    environment:
      SITE: ${CARDHALL_URL:?Set CARDHALL_URL to the https:// address of the site.}
    ports: ["80:80", "443:443"]

networks:
  # Without IPv6 here, Docker relays IPv6 visitors through its gateway, and they all share that one address's limits.
  public:
    enable_ipv6: true
    ipam:
      config: [{subnet: "fdca:4d11:a11:1::/64"}]
