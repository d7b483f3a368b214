FROM python:3.11-slim

COPY requirements.txt /source/
RUN pip install --no-cache-dir -r /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source && useradd --create-home twitrank && install -d -o twitrank /data

USER twitrank
ENV TWITRANK_HOME=/data TWITRANK_BASE_URL=http://localhost:8000
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["twitrank"]
CMD ["serve", "--host", "0.0.0.0"]
