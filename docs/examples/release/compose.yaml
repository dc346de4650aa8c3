services:
  api:
    image: acme/api:${ACME_VERSION:-v1.4.2}
  worker:
    image: acme/worker:v1.4.1
  db:
    image: postgres:16
