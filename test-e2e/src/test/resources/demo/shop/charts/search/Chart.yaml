apiVersion: v2
name: search
version: 2.3.0
