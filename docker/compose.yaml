# PUBLIC_ADDR=203.0.113.7:7420 docker compose -f docker/compose.yaml up -d
name: tidehost

services:
  tidehost:
    image: tidehost
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      # A container knows only its own private address.
      TIDEHOST_HOST__PUBLIC_ADDR: ${PUBLIC_ADDR:?set it to the HOST:PORT that players reach}
    ports:
      - 7420:7420/udp
    volumes:
      - data:/var/lib/tidehost
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
