FROM python:3.11-slim

# LightGBM needs OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*
COPY requirements-full.txt /source/
RUN pip install --no-cache-dir -r /source/requirements-full.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source && useradd --create-home twitrank && install -d -o twitrank /data

USER twitrank
ENV TWITRANK_HOME=/data TWITRANK_BASE_URL=http://localhost:8000
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["twitrank"]
CMD ["serve", "--host", "0.0.0.0"]
