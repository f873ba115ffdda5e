# Added to docker-compose.yml, this puts the site at CARDHALL_URL, with a certificate that the proxy gets and renews.
services:
  proxy:
    environment:
      SITE: ${CARDHALL_URL:?Set CARDHALL_URL to the https:// address of the site.}
    ports: ["80:80", "443:443"]
