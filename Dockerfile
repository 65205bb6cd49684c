FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir '/source[postgres]' \
    && rm -rf /source \
    && useradd --uid 10001 --create-home ledger \
    && install -d -o ledger /data

USER ledger
WORKDIR /data
VOLUME /data
ENV DATABASE_URL=sqlite:////data/ledger.db
ENTRYPOINT ["wisdom-ledger"]
CMD ["run"]
