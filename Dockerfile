FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir /source \
    && useradd --create-home attento \
    && install -d -o attento -m 700 /workspace /home/attento/.cache

USER attento
ENV ATTENTO_WORKSPACE=/workspace
EXPOSE 8000
ENTRYPOINT ["attento"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
