<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-upgraded/feed.xml</id>
 <title>example-upgraded · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:54:07.955Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-upgraded/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#cdc841be4cd1b3f1d3f029b69fa0d856cc38c024ec1df7485d41895067918f13</id>
  <title>example-upgraded: new manifest, declared version 2.0.0</title>
  <updated>2026-12-30T07:54:07.955Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
  <summary>Receipt cdc841be4cd1, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#591d45718c9ec88eb1e1221b096872de3916392022097faa71b3eca67eb7104b</id>
  <title>example-upgraded: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:34.694Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
  <summary>Receipt 591d45718c9e, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
