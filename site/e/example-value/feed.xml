<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-value/feed.xml</id>
 <title>example-value · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-26T09:07:16.447Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-value/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#8e1ab80d1ac344828c18c18716ba7e4ce5ab18fbf9811f53a8e16342ae0c812f</id>
  <title>example-value: SCHEMA_VERIFIED on KR (kr-v1), declared version 1.0.0</title>
  <updated>2026-12-26T09:07:16.447Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt 8e1ab80d1ac3, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#8448fd8ffcdba1c24750368e2bcfa76582dcc12ed214cb1990e1e8bb3ad9fe58</id>
  <title>example-value: SCHEMA_VERIFIED on KR (kr-v0), declared version 1.0.0</title>
  <updated>2026-12-26T09:07:16.355Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt 8448fd8ffcdb, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#f75aa4d0cdb1e24991180da7d3f9ac0d832a0dcd718948b6db6789e31770f275</id>
  <title>example-value: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-26T09:07:16.338Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt f75aa4d0cdb1, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
</feed>
