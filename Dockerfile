# PyTorch's wheels bring their own CUDA libraries, so this one image serves CPU and GPU.
FROM python:3.14-slim-trixie

RUN useradd --create-home --uid 1000 funny && install -d -o funny /data /models
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir uv==0.14.0 \
    && uv pip install --system --no-cache --compile-bytecode -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY funny funny
COPY datasets datasets
RUN uv pip install --system --no-cache --compile-bytecode --no-deps .

USER funny
ENV FUNNY_HOST=0.0.0.0 FUNNY_DATA_DIR=/data FUNNY_CACHE_DIR=/models/funny HF_HOME=/models/hub

# With --build-arg BAKE_MODELS=1 the image works offline.
ARG BAKE_MODELS=0
RUN if [ "$BAKE_MODELS" = 1 ]; then funny download; fi

VOLUME /data
EXPOSE 7860
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import json, urllib.request as web; \
from funny.core.settings import settings; \
exit(bool(json.load(web.urlopen(f\"http://127.0.0.1:{settings().port}/api/status\"))['error']))"]
CMD ["funny", "serve"]
