FROM python:3.11-slim AS runtime
# Compiled code is made once, at build time, and must suit whichever CPU the image later runs on.
ENV PATH=/opt/tweetcat/bin:$PATH \
    PYTHONPYCACHEPREFIX=/opt/tweetcat/cache/python \
    NUMBA_CACHE_DIR=/opt/tweetcat/cache/numba \
    NUMBA_CPU_NAME=generic

FROM runtime AS build
# --build-arg EXTRAS=recipes, to serve bundles that need spaCy.
ARG EXTRAS=""
WORKDIR /source
COPY . .
# hadolint ignore=DL3013
RUN python -m venv /opt/tweetcat \
    && pip install --no-cache-dir --no-compile --constraint constraints.txt ".${EXTRAS:+[$EXTRAS]}" \
    && python deploy/image/warm_caches.py \
    && mkdir /opt/tweetcat/models

FROM runtime
COPY --from=build /opt/tweetcat /opt/tweetcat
# A new volume mounted here takes this owner, so that `tweetcat publish` can write to it.
COPY --from=build --chown=10001:10001 /opt/tweetcat/models /models
COPY deploy/image/health_check.py /opt/tweetcat/health_check.py
# Numba reads a cache only from a folder that it can write, and /dev/shm stays writable in a read-only container.
# NLTK cannot be imported without a HOME.
ENV TMPDIR=/dev/shm \
    HOME=/nonexistent \
    OPENBLAS_NUM_THREADS=1 \
    TWEETCAT_LISTEN=0.0.0.0:9464
USER 10001:10001
EXPOSE 9464
HEALTHCHECK --interval=15s --timeout=10s --start-period=30s CMD ["python", "/opt/tweetcat/health_check.py"]
ENTRYPOINT ["tweetcatd"]
CMD ["run"]
