<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-reviewer/feed.xml</id>
 <title>example-reviewer · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:34:16.387Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-reviewer/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#e45b47fd12cf191f5ac81ef6cfb737b9228c8324a1a1c1802aaf082280b68fd4</id>
  <title>example-reviewer: agent&#39;s key 4b4e4a9a660d revoked: Replaced.</title>
  <updated>2026-12-31T03:34:16.387Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt e45b47fd12cf, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#3eff863c815dc97950a2a777e3e942b36490d3df3da6b65f2e27985e058e07af</id>
  <title>example-reviewer: agent registered, owner two.example, 2 keys</title>
  <updated>2026-12-31T03:34:16.104Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt 3eff863c815d, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#47e6ef9ca1ff00e794f15e963557f5ea568f659c490f417cb0df4c8a000cc8be</id>
  <title>example-reviewer: agent registered, owner two.example, 1 key</title>
  <updated>2026-12-31T03:34:13.681Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt 47e6ef9ca1ff, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
