ARG BASE=python:3.11-slim-bookworm

FROM $BASE AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/cardhall && /opt/cardhall/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM $BASE
RUN useradd --uid 10001 --no-create-home cardhall && install -d -o cardhall -g cardhall -m 700 /data
COPY --from=build /opt/cardhall /opt/cardhall
ENV PATH=/opt/cardhall/bin:$PATH CARDHALL_DATA=/data CARDHALL_CACHE=/data/cache PYTHONUNBUFFERED=1
USER 10001
VOLUME /data
EXPOSE 8000
# Alone, the image is a whole server on SQLite. docker-compose.yml gives each of its services another command.
CMD ["cardhall", "serve", "--host", "0.0.0.0"]
