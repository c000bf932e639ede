# Debian rather than Alpine: Temporal's native core needs glibc.
FROM node:24-trixie-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run prepare && npm prune --omit=dev --ignore-scripts

FROM node:24-trixie-slim
# For a Temporal server behind TLS: the native core does not use Node's own certificates.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/cli/launcher cli/launcher
COPY --from=build /app/dist dist
RUN chmod -R a+rX cli dist package.json && ln -s /app/cli/launcher/homescroll.js /usr/local/bin/homescroll

ENV NODE_ENV=production HOMESCROLL_HOST=0.0.0.0
USER node
EXPOSE 3000
ENTRYPOINT ["homescroll"]
CMD ["serve"]
